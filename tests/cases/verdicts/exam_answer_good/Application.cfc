component {
	this.name = "exam_answer";
	this.sessionManagement = true;
}
