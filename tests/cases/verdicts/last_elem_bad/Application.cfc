component {
	this.name = "last_elem_bad";
	this.sessionManagement = true;
	function onApplicationStart() {
		application.o=[];
	}
}
