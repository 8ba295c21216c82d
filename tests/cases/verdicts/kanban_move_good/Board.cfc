component {
	variables.columns = { todo: { c1: "Paint", c2: "Sand" }, doing: {}, done: {} };

	private function take(column, card) {
		lock name="board" timeout="10" {
			var title = variables.columns[column][card];
			structDelete(variables.columns[column], card);
			return title;
		}
	}

	private function place(column, card, title) {
		lock name="board" timeout="10" { variables.columns[column][card] = title; }
	}

	function move(card, source, target) {
		lock name="board" timeout="10" { place(target, card, take(source, card)); }
	}

	function columnOf(card) {
		lock name="board" type="readonly" timeout="10" {
			for (var column in ["todo", "doing", "done"]) {
				if (structKeyExists(variables.columns[column], card)) return column;
			}
		}
		return "nowhere";
	}
}
