component {
	this.name = "meal_credit";
	this.datasources.db = { connectionString: "jdbc:sqlite::memory:" };
	this.datasource = "db";
}
