component {
	this.name = "high_score_cas";
}
