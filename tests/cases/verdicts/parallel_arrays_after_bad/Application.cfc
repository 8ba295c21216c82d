component {
	this.name = "parallel_arrays_after_bad";
	this.sessionManagement = true;
	function onApplicationStart() {
		application.names=[]; application.amounts=[];
	}
}
