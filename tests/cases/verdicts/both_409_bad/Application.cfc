component {
	this.name = "both_409_bad";
	this.sessionManagement = true;
	this.datasources.db = { connectionString: "jdbc:sqlite::memory:" };
	this.datasource = "db";
}
