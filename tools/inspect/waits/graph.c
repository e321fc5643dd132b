/* A graph of conditions, and which of them can ever come true.  */

#include "inspect/waits/graph.h"

#include <stdlib.h>

/* Return ITEMS with room for one more than COUNT.  Unlike a vector in an
   arena, this leaves no smaller copies behind; a graph can be huge.  */
static void *
grow (void *items, size_t count, size_t size)
{
  return count & (count - 1) ? items
                             : must (reallocarray (items, 2 * count, size));
}

void
graph_init (struct graph *graph)
{
  *graph = (struct graph){ must (calloc (1, sizeof (struct node))),
                           must (calloc (1, sizeof (struct edge))), 1, 1 };
}

void
graph_release (struct graph *graph)
{
  free (graph->nodes);
  free (graph->edges);
}

node_t
graph_add_node (struct graph *graph, enum node_kind kind, void *object)
{
  graph->nodes = grow (graph->nodes, graph->node_count, sizeof (struct node));
  graph->nodes[graph->node_count] = (struct node){
    .object = object, .kind = kind, .missing = kind == NODE_ANY
  };
  return graph->node_count++;
}

void
graph_add_edge (struct graph *graph, node_t from, node_t to)
{
  if (!from || !to)
    return;
  struct node *waiter = &graph->nodes[from], *awaited = &graph->nodes[to];
  graph->edges = grow (graph->edges, graph->edge_count, sizeof (struct edge));
  graph->edges[graph->edge_count]
      = (struct edge){ from, to, waiter->first_out, awaited->first_in };
  waiter->first_out = awaited->first_in = graph->edge_count++;
  waiter->missing += waiter->kind != NODE_ANY;
}

static node_t *
new_stack (const struct graph *graph)
{
  return must (calloc (graph->node_count, sizeof (node_t)));
}

void
graph_propagate (struct graph *graph)
{
  node_t *stack = new_stack (graph);
  size_t depth = 0;
  for (node_t node = 1; node < graph->node_count; node++)
    if (!graph->nodes[node].missing && !graph->nodes[node].possible)
      stack[depth++] = node;
  while (depth)
    {
      node_t node = stack[--depth];
      graph->nodes[node].possible = true;
      FOR_EACH_EDGE (edge, graph, node, in)
        {
          uint32_t *missing = &graph->nodes[edge->from].missing;
          if (*missing && !--*missing)
            stack[depth++] = edge->from;
        }
    }
  free (stack);
}

void
graph_grant (struct graph *graph, node_t node)
{
  graph->nodes[node].missing = 0;
  graph_propagate (graph);
}

/* Put the impossible nodes into ORDER as a depth-first search finishes with
   them, and return their number.  */
static size_t
order_by_finish (struct graph *graph, node_t *stack, node_t *order)
{
  /* For each node that the search has reached, its next edge plus one.  */
  uint32_t *cursors = must (calloc (graph->node_count, sizeof *cursors));
  size_t count = 0, depth = 0;
  for (node_t root = 1; root < graph->node_count; root++)
    for (node_t next = root;;)
      {
        if (next && !graph->nodes[next].possible && !cursors[next])
          {
            cursors[next] = graph->nodes[next].first_out + 1;
            stack[depth++] = next;
          }
        if (!depth)
          break;
        uint32_t *cursor = &cursors[stack[depth - 1]];
        const struct edge *edge = &graph->edges[*cursor - 1];
        *cursor = edge->next_out + 1;
        next = edge->to;
        if (!next)
          order[count++] = stack[--depth];
      }
  free (cursors);
  return count;
}

/* Kosaraju's strongly connected components, without recursion.  */
void
graph_find_cycles (struct graph *graph)
{
  node_t *stack = new_stack (graph), *order = new_stack (graph);
  bool *seen = must (calloc (graph->node_count, sizeof *seen));
  for (node_t node = 1; node < graph->node_count; node++)
    graph->nodes[node].cycle = 0;
  for (size_t count = order_by_finish (graph, stack, order); count--;)
    {
      node_t root = order[count];
      size_t depth = 0;
      if (!seen[root])
        stack[depth++] = root;
      seen[root] = true;
      while (depth)
        {
          node_t node = stack[--depth];
          FOR_EACH_EDGE (edge, graph, node, in)
            {
              struct node *waiter = &graph->nodes[edge->from];
              if (waiter->possible || (seen[edge->from] && edge->from != root))
                continue;
              waiter->cycle = root;
              if (!seen[edge->from])
                stack[depth++] = edge->from;
              seen[edge->from] = true;
            }
        }
    }
  free (seen);
  free (order);
  free (stack);
}
