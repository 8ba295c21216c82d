component {
	this.name = "slot_leak_bad";
	this.sessionManagement = true;
	function onApplicationStart() {
		application.active=0;
	}
}
