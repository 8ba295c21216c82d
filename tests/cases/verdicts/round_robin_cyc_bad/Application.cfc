component {
	this.name = "round_robin_cyc_bad";
	this.sessionManagement = true;
	function onApplicationStart() {
		application.pool=new Pool();
	}
}
