component {
	this.name = "thumbnail_tally";

	function onApplicationStart() {
		application.disk = { uploads: 0, bytes: 0 };
	}
}
