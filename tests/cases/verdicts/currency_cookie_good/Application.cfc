component {
	this.name = "currency_cookie";
}
