component {
	this.name = "slot_good";
	this.sessionManagement = true;
	function onApplicationStart() {
		application.active=0;
	}
}
