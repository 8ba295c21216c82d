component {
	this.name = "catalog_page_300";
	function onApplicationStart() {
		application.nextTicket = 1;
		application.catalog = [];
		for (var i = 1; i <= 300; i++) arrayAppend(application.catalog, { sku: "S#i#", price: i, tax: 2 });
	}
}
