component {
	this.name = "charged_refund_good";
	this.sessionManagement = true;
	this.datasources.db = { connectionString: "jdbc:sqlite::memory:" };
	this.datasource = "db";
}
