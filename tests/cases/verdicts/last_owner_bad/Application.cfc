component {
	this.name = "last_owner";
	this.datasources.db = { connectionString: "jdbc:sqlite::memory:" };
	this.datasource = "db";
}
