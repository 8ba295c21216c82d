component {
	this.name = "loan_calculator";
}
