component {
	this.name = "raffle_cas";
}
