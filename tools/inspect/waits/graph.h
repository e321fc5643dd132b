/* A graph of conditions, and which of them can ever come true.  An edge leads
   from a node to one that it needs.  */

#ifndef GRAPH_H
#define GRAPH_H

#include "inspect/model/threads.h"

enum node_kind
{
  NODE_ALL,    /* Needs all of its edges, as do the next two.  */
  NODE_THREAD, /* The thread OBJECT can take another step.  */
  NODE_TASK,   /* The task OBJECT can get on.  */
  NODE_ANY     /* Needs one of its edges, so with none it never holds.  */
};

struct node
{
  void *object;
  uint32_t first_out, first_in; /* Edges; 0 ends the lists.  */
  uint32_t missing;
  uint32_t mark;  /* For the graph's user.  */
  uint32_t cycle; /* Shared by impossible nodes that need each other, or 0. */
  uint8_t kind;
  bool possible;
};

struct edge
{
  node_t from, to;
  uint32_t next_out, next_in;
};

struct graph
{
  struct node *nodes;
  struct edge *edges;
  uint32_t node_count, edge_count;
};

#define FOR_EACH_EDGE(edge_, graph, node, direction)                          \
  for (const struct edge *edge_                                               \
       = &(graph)->edges[(graph)->nodes[node].first_##direction];             \
       edge_ != (graph)->edges;                                               \
       edge_ = &(graph)->edges[edge_->next_##direction])

void graph_init (struct graph *);
void graph_release (struct graph *);
node_t graph_add_node (struct graph *, enum node_kind, void *object);
/* Does nothing if either end is 0.  */
void graph_add_edge (struct graph *, node_t from, node_t to);

/* Set POSSIBLE in the nodes that are MISSING nothing, in those that need only
   such nodes, and so on.  */
void graph_propagate (struct graph *);
/* Take NODE for possible, whatever it needs, and propagate that.  */
void graph_grant (struct graph *, node_t node);
/* Then set CYCLE in the others.  Both take linear time.  */
void graph_find_cycles (struct graph *);

#endif
