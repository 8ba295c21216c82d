component {
	this.name = "meter_reading";
}
