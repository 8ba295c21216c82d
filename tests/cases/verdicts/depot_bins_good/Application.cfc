component {
	this.name = "depot_bins";

	function onApplicationStart() {
		application.bins = [];
		for (var i = 1; i <= 2500; i++) arrayAppend(application.bins, { label: "Bin #i#", held: 10 + i % 5 });
	}
}
