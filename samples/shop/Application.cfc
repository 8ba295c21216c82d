component {
	this.name = "shop";
	this.sessionManagement = true;

	function onApplicationStart() {
		application.warehouse = new Warehouse();
	}
}
