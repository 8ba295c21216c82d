component {
	this.name = "ttl_cache_bad";
	this.sessionManagement = true;
	function onApplicationStart() {
		application.expires=dateAdd("s",1,now()); application.loads=0;
	}
}
