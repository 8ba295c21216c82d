component {
    this.name = "sale";
    this.sessionManagement = false;

    // To use a real database: --datasource shop=jdbc:postgresql://localhost/shop
    this.datasources.shop = { connectionString: "jdbc:sqlite::memory:" };
    this.datasource = "shop";
}
