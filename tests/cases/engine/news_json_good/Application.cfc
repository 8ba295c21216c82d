component {
	this.name = "news_json_good";
}
