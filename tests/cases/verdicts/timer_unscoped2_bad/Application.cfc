component {
	this.name = "timer_unscoped2_bad";
	this.sessionManagement = true;
	function onApplicationStart() {
		application.svc=new Svc();
	}
}
