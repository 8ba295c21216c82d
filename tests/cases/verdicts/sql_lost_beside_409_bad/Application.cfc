component {
	this.name = "sql_lost_beside_409_bad";
	this.sessionManagement = true;
	this.datasources.db = { connectionString: "jdbc:sqlite::memory:" };
	this.datasource = "db";
}
