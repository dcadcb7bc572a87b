import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Havlak's search for the loops of a control flow graph, reducible or not.
 * It measures hash tables, lists and the collector on a large live heap.
 */
public final class LoopFinder {
    private final Map<Integer, Block> blocks = new HashMap<>();
    private int random = 12_345;

    private static final class Block {
        final List<Block> successors = new ArrayList<>();
        final List<Block> predecessors = new ArrayList<>();
    }

    /** A block during one search. */
    private static final class Node {
        final Set<Node> forwardSources = new HashSet<>();
        final List<Node> backSources = new ArrayList<>();
        final Block block;
        final int first;
        int last;
        int height;
        Node leader = this;

        Node(Block block, int number) {
            this.block = block;
            first = number;
        }

        boolean isAncestorOf(Node other) {
            return first <= other.first && other.first <= last;
        }

        Node find() {
            Node node = this;
            while (node.leader != node) {
                node.leader = node.leader.leader;
                node = node.leader;
            }
            return node;
        }
    }

    private static final class Search {
        final Map<Block, Node> nodes = new HashMap<>();
        final List<Node> preorder = new ArrayList<>();
        int loops;
        int irreducible;
        int deepest;

        void number(Block block) {
            Node node = new Node(block, preorder.size());
            nodes.put(block, node);
            preorder.add(node);
            for (Block successor : block.successors) {
                if (!nodes.containsKey(successor)) {
                    number(successor);
                }
            }
            node.last = preorder.size() - 1;
        }

        void classifyEdges(Node node) {
            for (Block predecessor : node.block.predecessors) {
                Node source = nodes.get(predecessor);
                (node.isAncestorOf(source) ? node.backSources : node.forwardSources).add(source);
            }
        }

        void collapse(Node header) {
            Set<Node> body = new HashSet<>();
            ArrayDeque<Node> pending = new ArrayDeque<>(header.backSources);
            boolean hasSideEntry = false;
            while (!pending.isEmpty()) {
                Node member = pending.poll().find();
                if (!header.isAncestorOf(member)) {
                    hasSideEntry = true;
                    header.forwardSources.add(member);
                } else if (member != header && body.add(member)) {
                    pending.addAll(member.forwardSources);
                }
            }
            for (Node member : body) {
                member.leader = header;
                header.height = Math.max(header.height, member.height);
            }
            loops++;
            irreducible += hasSideEntry ? 1 : 0;
            deepest = Math.max(deepest, ++header.height);
        }

        void run(Block entry) {
            number(entry);
            for (Node node : preorder) {
                classifyEdges(node);
            }
            for (int i = preorder.size() - 1; i >= 0; i--) {
                if (!preorder.get(i).backSources.isEmpty()) {
                    collapse(preorder.get(i));
                }
            }
        }
    }

    private int newBlock() {
        blocks.put(blocks.size(), new Block());
        return blocks.size() - 1;
    }

    private int connect(int from, int to) {
        blocks.get(from).successors.add(blocks.get(to));
        blocks.get(to).predecessors.add(blocks.get(from));
        return to;
    }

    /** Appends a random statement to a block, and returns the block that ends it. */
    private int statement(int from, int depth) {
        int head = connect(from, newBlock());
        if (depth == 0) {
            return head;
        }
        random = random * 1_103_515_245 + 12_345;
        int shape = (random >>> 16) % 8;
        int middle = statement(head, depth - 1);
        if (shape < 3) {
            return connect(middle, statement(head, depth - 1));
        }
        int tail = statement(middle, depth - 1);
        connect(tail, head);
        if (shape == 7) {
            connect(from, tail);
        }
        return connect(tail, newBlock());
    }

    public static void main(String[] args) {
        LoopFinder graph = new LoopFinder();
        int entry = graph.newBlock();
        for (int i = 0; i < 60; i++) {
            graph.statement(entry, 6);
        }
        long loops = 0;
        Search search = new Search();
        for (int round = (Integer.parseInt(args[0]) + 3) / 4; round > 0; round--) {
            search = new Search();
            search.run(graph.blocks.get(entry));
            loops += search.loops;
        }
        System.out.println(graph.blocks.size() + " blocks, " + loops + " loops found");
        System.out.println(search.irreducible + " irreducible, nested " + search.deepest + " deep");
    }
}
