component { this.origin = "first"; }
