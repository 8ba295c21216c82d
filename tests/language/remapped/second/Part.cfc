component { this.origin = "second"; }
