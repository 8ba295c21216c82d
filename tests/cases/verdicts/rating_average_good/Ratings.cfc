component {
	variables.votes = 1;
	variables.stars = 3;

	private function countVote() {
		lock name="ratings" timeout="10" { variables.votes++; }
	}

	private function addStars(given) {
		lock name="ratings" timeout="10" { variables.stars += given; }
	}

	function rate(given) {
		lock name="ratings" timeout="10" {
			countVote();
			addStars(given);
		}
	}

	function average() {
		lock name="ratings" type="readonly" timeout="10" { return variables.stars / variables.votes; }
	}
}
