component {
	this.name = "locker_hire";
	this.datasources.db = { connectionString: "jdbc:sqlite::memory:" };
	this.datasource = "db";
}
