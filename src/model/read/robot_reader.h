/* What the readers of a robot's keys share: whose robot is read, and its expressions. */
#pragma once

#include "model/grid_model.h"
#include "model/read/document.h"

typedef struct RobotReader {
    const Document *document;
    GridModel *model;
    int agent;         /* whose robot is read, or NO_AGENT */
    Robot *robot;      /* that one, as far as it is read */
    bool lacks_name;   /* the error is about a name that only others have */
    const Node *costs; /* its `costs`, or NULL */
    bool has_warned;
    size_t bytes;       /* of the expressions read so far, for all agents */
    GHashTable *images; /* a file's name -> its cost for each cell */
} RobotReader;

/* A state formula; `true` if the node is NULL. Of the costs it may read those that the robot has so far. */
const Expr *robot_read_condition(RobotReader *reader, const Node *node);
/* The `when` of a rule or of a cost's part. */
const Expr *robot_read_when(RobotReader *reader, const Node *mapping);
/* A state formula that reads neither the action nor a cost. */
const Expr *robot_read_requirement(RobotReader *reader, const Node *node);
/* What a rule gives to the variable. */
const Expr *robot_read_value(RobotReader *reader, const Node *node, const RobotVariable *variable);
/* Whether the symbol is one of the variable's values. */
bool robot_check_symbol(const RobotReader *reader, const Node *at, const RobotVariable *variable,
                        Symbol symbol);
/* Adds a variable or a cost to the signature, unless another robot has it. */
bool robot_declare(const RobotReader *reader, const Node *name, Variable declared, VariableId *id);
/* Reports that the robot lacks a name that others have. Returns false. */
bool robot_lacks(RobotReader *reader, Span at, const char *name);
/* Whether a list or a mapping has `limit` entries at most; `what` is "variables", for the message. */
bool robot_within_limit(const RobotReader *reader, const Node *at, size_t count, int limit, const char *what);
