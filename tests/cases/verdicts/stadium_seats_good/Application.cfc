component {
	this.name = "stadium_seats";

	function onApplicationStart() {
		application.seats = {};
		for (var i = 1; i <= 3000; i++) application.seats["S#i#"] = { holder: "", price: 20 + i % 7 };
	}
}
