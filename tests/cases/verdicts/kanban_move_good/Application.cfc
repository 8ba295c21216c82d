component {
	this.name = "kanban_move";
}
