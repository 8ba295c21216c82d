component { function init(){ variables.nodes=[new Node("a",this),new Node("b",this),new Node("c",this)]; nodes[1].next=nodes[2]; nodes[2].next=nodes[3]; nodes[3].next=nodes[1]; variables.turn=nodes[1]; return this; }
function rotate(){ variables.turn=variables.turn.next; } }
