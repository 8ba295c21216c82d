component {
	this.name = "playlist_version";
}
