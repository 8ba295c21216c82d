component {
	this.name = "click_buffer";

	function onApplicationStart() {
		application.buffer = [];
		application.stored = 0;
	}
}
