component {
	this.name = "sess_user_swap_cyc_bad";
	this.sessionManagement = true;
	function onApplicationStart() {
		s={users:{}}; for(u in ["ann","bob"]) s.users[u]={name:u,site:s}; application.site=s; application.auth=new Auth();
	}
}
