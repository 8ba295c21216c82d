component {
	this.name = "bid_last_bad";
	this.sessionManagement = true;
	function onApplicationStart() {
		application.b=[5];
	}
}
