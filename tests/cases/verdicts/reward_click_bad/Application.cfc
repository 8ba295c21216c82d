component {
	this.name = "reward_click";
	this.sessionManagement = true;

	function onApplicationStart() {
		application.vouchers = [];
	}
}
