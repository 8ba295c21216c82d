component {
	this.name = "rank_log_bad";
	this.sessionManagement = true;
	function onApplicationStart() {
		application.log=[]; application.top=[3,1,2];
	}
	function onRequestStart(p){ arrayAppend(application.log,p); }
}
