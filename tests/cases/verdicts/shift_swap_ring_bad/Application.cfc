component {
	this.name = "shift_swap_ring";
}
