component {
	this.name = "cached_shares";
	this.datasources.db = { connectionString: "jdbc:sqlite::memory:" };
	this.datasource = "db";
}
