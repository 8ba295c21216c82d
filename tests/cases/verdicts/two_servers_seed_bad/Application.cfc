component {
	this.name = "two_servers_seed_bad";
	this.sessionManagement = true;
	function onApplicationStart() {
		queryExecute("CREATE TABLE IF NOT EXISTS users(n TEXT)");
		if (!queryExecute("SELECT 1 FROM users").recordCount)
		queryExecute("INSERT INTO users VALUES('admin')");
	}
	this.datasources.db = { connectionString: "jdbc:sqlite::memory:" };
	this.datasource = "db";
}
