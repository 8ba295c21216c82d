component {
	this.name = "charged_no_item_bad";
	this.sessionManagement = true;
	this.datasources.db = { connectionString: "jdbc:sqlite::memory:" };
	this.datasource = "db";
}
