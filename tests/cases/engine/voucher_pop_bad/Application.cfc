component {
	this.name = "voucher_pop_bad";
}
