component {
	this.name = "poll_tally";
	this.datasources.db = { connectionString: "jdbc:sqlite::memory:" };
	this.datasource = "db";
}
