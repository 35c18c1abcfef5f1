/* What the readers of plans make of robots' logs: their runs, times, units and actions. */
#include "model/loading.h"
#include "model/plan.h"
#include <string.h>

#define ODOMETRY                                                                                             \
    "%time,field.header.seq,field.header.stamp,field.header.frame_id,field.twist.twist.linear.x,"            \
    "field.twist.twist.linear.y,field.pose.pose.orientation.x,field.pose.pose.orientation.y,"                \
    "field.pose.pose.position.x,field.pose.pose.position.y\n"
#define TRANSFORM                                                                                            \
    "%time,field.transforms0.header.frame_id,field.transforms0.child_frame_id,"                              \
    "field.transforms0.transform.translation.x,field.transforms0.transform.translation.y\n"

typedef struct Case {
    const char *text;
    double step;
    const char *expected; /* the runs; or ">" and a part of the error */
} Case;

/* Cells of one metre, with [0, 0] from (-1, 0) to (0, 1). */
static Model *ros_model(void) {
    scratch_file("lab.pgm", "P2 6 2 255\n254 254 254 254 254 254\n254 254 254 254 254 254\n");
    scratch_file("lab.yaml", "image: lab.pgm\nresolution: 1\norigin: [-1, 0, 0]\nfree_thresh: 0.2\n"
                             "occupied_thresh: 0.65\n");
    return load_model("site.yaml", "map_file: lab.yaml\ninitial: {rect: [0, 0, 2, 0]}");
}

/* The x of each step, with `!` after a move into a wall. */
static void append_run(GString *out, const Machine *machine, size_t length) {
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    State state = machine->initial[0];
    for (size_t step = 0; step < length; step++, state = moves[0].to) {
        machine_moves(machine, state, moves);
        const bool bumps = moves[0].action != symbol_intern("stay") &&
                           machine_pos(machine, state) == machine_pos(machine, moves[0].to);
        g_string_append_printf(out, "%d%s", (int)machine_value(machine, VAR_X, moves[0]), bumps ? "!" : "");
    }
}

/* "log, run 1: 012 / log, run 2: 10", or the error. */
static char *describe(const Machine *base, const Case *each) {
    g_auto(Diagnostics) diagnostics = {0};
    g_autoptr(GPtrArray) plans =
        plans_parse(source_new("log", each->text, strlen(each->text), &diagnostics),
                    &(PlanOptions){.trace = "real", .step_seconds = each->step}, &diagnostics);
    g_autoptr(GString) out = g_string_new(NULL);
    for (size_t i = 0; plans && i < plans->len; i++) {
        g_autoptr(Machine) machine = plan_machine(plans->pdata[i], base, THEN_STAYS, &diagnostics);
        const char *label = plan_name(plans->pdata[i]) + strlen("log");
        g_string_append_printf(out, "%s%s%s", i ? " / " : "", *label ? label + 2 : "", *label ? ": " : "");
        if (machine) append_run(out, machine, plan_length(plans->pdata[i]));
    }
    return g_strdup(diagnostics.error ? diagnostics.error : out->str);
}

static void check(const Case *cases, size_t count) {
    g_autoptr(Model) model = ros_model();
    for (const Case *each = cases; each < cases + count; each++) {
        g_autofree char *found = describe(machine_of(model, NULL, VARIANT_BUMP), each);
        const bool is_error = strstr(found, "error: ");
        if (is_error ? each->expected[0] != '>' || !strstr(found, each->expected + 1)
                     : strcmp(found, each->expected) != 0)
            fail_msg("%s\ngives\n%s\nand not\n%s", each->text, found, each->expected);
    }
}
#define CHECK(...) check((const Case[]){__VA_ARGS__}, sizeof((Case[]){__VA_ARGS__}) / sizeof(Case))

static void every_run_is_kept_apart(G_GNUC_UNUSED void **state) {
    static const char *const headings[] = {"trace",    "Run",        "id",     "robot",
                                           "agent_id", "Episode No", "trialId"};
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++) {
        g_autofree char *text = g_strdup_printf("%s,x_m,y_m\n7,0,0\n7,1,0\n8,1,0\n8,0,0", headings[i]);
        g_autofree char *runs = g_strdup_printf("%s 7: 12 / %s 8: 21", headings[i], headings[i]);
        CHECK({text, 0, runs});
    }
    CHECK({"t,id,x_m,y_m\n0,1,0,0\n0,2,1,0\n1,1,1,0\n1,2,2,0", 0, "id 1: 12 / id 2: 23"},
          {"episode,robot,x_m,y_m\n1,a,0,0\n1,b,1,0\n2,a,1,0", 0,
           "episode 1, robot a: 1 / episode 1, robot b: 2 / episode 2, robot a: 2"},
          {"step,x_m,y_m\n1,0,0\n2,1,0\n1,1,0\n2,2,0", 0, "from line 2: 12 / from line 4: 23"},
          {"t,x_m,y_m\n0,0,0\n1,1,0\n0,1,0\n1,2,0", 0, "from line 2: 12 / from line 4: 23"},
          {"x_m,y_m\n0,0\nx_m,y_m\n1,0", 0, "from line 2: 1 / from line 4: 2"},
          {"step,x_m,y_m\n0,0,0\nstep,x_m,y_m\n1,1,0", 0, "12"},
          {"id,x_m,y_m\n1,0,0\n2,1,0\n3,2,0", 0, "123"},
          {"id,x_m,y_m\n0,0,0\n1,1,0\n0,1,0\n1,0,0", 0, ">head it 'run' or 'step'"},
          {"t,who,x_m,y_m\n0,a,0,0\n0,b,1,0", 1, ">3:3: error: two rows have one time"},
          {"step,x_m,y_m\n0,0,0\n0,1,0\n1,0,0\n1,1,0", 0, ">expected step 1"},
          {"{\"traces\": [{\"steps\": [{\"x\": 0, \"y\": 0}]}, {\"steps\": [{\"x\": 1, \"y\": 0}]}]}", 0,
           "trace number 1: 0 / trace number 2: 1"});
}

static void a_name_or_a_file_of_ours_picks(G_GNUC_UNUSED void **state) {
#define OURS "trace,role,step,state,action,time,run\n"
    CHECK({"robot,x_m,y_m\nother,0,0\nreal,1,0", 0, "robot real: 2"},
          {"run,trace,x_m,y_m\n1,real,0,0\n1,b,0,0\n2,real,1,0", 0,
           "run 1, trace real: 1 / run 2, trace real: 2"},
          {OURS "a,witness,0,s_0_0,right,9,1\na,witness,1,s_0_1,stay,3,2\nb,witness,0,s_0_2,stay,0,3", 0,
           "trace a, role witness: 01"},
          {OURS "a,witness,0,s_0_0,stay\n" OURS "b,witness,0,s_0_2,stay", 0,
           "trace a, role witness: 0 / trace b, role witness: 2"},
          {"trace,role,step,state\na,leader,0,s_0_0\nb,rear,0,s_0_2", 0,
           "trace a, role leader: 0 / trace b, role rear: 2"});
}

static void a_step_takes_the_last_pose_at_or_before_it(G_GNUC_UNUSED void **state) {
    CHECK(
        {"t,x,y\n5,-0.5,0.5\n8,0.5,0.5", 1, "0001"}, {"t,x,y\n0,-0.5,0.5\n1.5,0.5,0.5", 1, "001"},
        {"t,x,y\n0,-0.5,0.5\n0.5,9.5,0.5\n1,9.5,0.5\n1,0.5,0.5", 1, "01"},
        {"t,x,y\n0.1,-0.5,0.5\n0.30000000000000004,0.5,0.5\n0.4,1.5,0.5", 0.1, "0012"},
        {"t,x,y\n1700000000.1,-0.5,0.5\n1700000000.4,0.5,0.5\n1700000000.500000001,1.5,0.5", 0.1, "000112"},
        {"t,x,y\n1.700000000099999905e+09,-0.5,0.5\n1.700000000200000048e+09,0.5,0.5", 0.1, "01"},
        {"stamp,x,y\n1700000000000000001,-0.5,0.5\n1700000000100000001,0.5,0.5\n1700000000200000002,1.5,0.5",
         0.1, "0112"},
        {"Time (ms);x;y\n0;-0,5;0,5\n1000;0,5;0,5", 0, "01"},
        {"t_ms,x,y\n0,-0.5,0.5\n500,0.5,0.5", 0.25, "001"},
        {"timestamp,x,y\n1700000000000,-0.5,0.5\n1700000002000,0.5,0.5", 1, "001"},
        {"t [min],x,y\n-0.05,-0.5,0.5\n0,0.5,0.5", 1, "0001"},
        {"sec,nanosec,x,y\n4,500000000,-0.5,0.5\n5,0,0.5,0.5", 0.25, "001"},
        {"time,x,y\n2024-05-01 23:59:59,-0.5,0.5\n2024-05-02T00:00:01Z,0.5,0.5", 1, "001"},
        {"time,x,y\n9:59:59.5,-0.5,0.5\n10:00:00.5,0.5,0.5", 0, "01"});
}

static void times_that_are_no_steps_are_refused(G_GNUC_UNUSED void **state) {
    CHECK({"t,x,y\n0,0.5,0\n1,0.5,0\n3,0.5,0", 0, ">4:1: error: this row comes 2 s after"},
          {"t (ms),x,y\n0,0.5,0\n1,0.5,0", 0, ">--step"}, {"step,t,x,y\n0,0,0.5,0\n1,60,0.5,0", 0, ">--step"},
          {"t,x,y\n0,0.5,0\n2,0.5,0\n1,0.5,0", 1, ">4:1: error: the time goes back from line 3"},
          {"t,x,y\n0,0.5,0\n2,0.5,0\n0,0.5,0", 1, ">4:1: error: the time goes back"},
          {"t,x,y\n0,0.5,0\n,0.5,0", 1, ">expected a time"}, {"t,x,y\n1e30,0.5,0", 1, ">expected a time"},
          {"t (ticks),x,y\n0,0.5,0", 1, ">unknown unit of time"},
          {"t,x,y\n0,0.5,0\n1e9,0.5,0", 1, ">longer than the limit"},
          {"t,x,y\n0,-0.5,0\n0.3,0.5,0\n0.6,1.5,0\n0.9,2.5,0", 1, ">--step 0.25 would do"},
          {"t,x,y\n0,-0.5,0\n0.5,2.5,0", 1, ">no shorter --step"});
}

static void ros_and_tum_logs_are_read(G_GNUC_UNUSED void **state) {
    CHECK({ODOMETRY "9,0,1000000000,map,3,3,0,0,0,0\n10,1,3000000000,map,3,3,0,0,1,0", 1, "112"},
          {ODOMETRY "1000000000,0,0,map,3,3,0,0,0,0\n2000000000,1,0,map,3,3,0,0,1,0", 0, "12"},
          {"%time,field.pose.position.x,field.pose.position.y\n0,0,0\n1000000000,1,0", 0, "12"},
          {"%time,field.x,field.y,field.theta\n0,0,0,3\n1000000000,1,0,3", 0, "12"},
          {"%time,field.linear.x,field.linear.y\n0,0,0", 0, ">a header must name 'x' and 'y'"},
          {TRANSFORM "0,map,a,0,0\n5,map,b,1,0\n1000000000,map,a,1,0", 0,
           "child_frame_id a: 12 / child_frame_id b: 2"},
          {TRANSFORM "0,map,a,0,0\n1000000000,odom,a,1,0", 0, ">the frame changes from 'map'"},
          {TRANSFORM "0,map,a,0,0,map,b,1,0", 0, ">one pose in each row"},
          {"# timestamp tx ty tz qx qy qz qw\n7.5 0 0 0 0 0 0 1\n9.5 1 0 0 0 0 0.6 0.8", 1, "112"},
          {"1 2 3 4 5 6 7 8", 0, ">a header must name 'x' and 'y'"});
}

static void units_count(G_GNUC_UNUSED void **state) {
    CHECK({"x (m),y (m)\n0,0\n1,0", 0, "12"}, {"# x [m] y [m]\n0 0\n1 0", 0, "12"},
          {"X/cm,Y/cm\n0,0\n150,0", 0, "12"}, {"x (cells),y\n0.0,0\n1.0,0", 0, "01"},
          {"x,y\n0,0\n1,0", 0, ">head its columns 'x (cells)'"},
          {"0.0,0.0\n1.0,0.0", 0, ">another if it is in metres"}, {"2,0\n3,0", 0, "23"},
          {"-1,0\n0,0", 0, "01"}, {"x (m),y (cells)\n0,0", 0, ">counts cells"},
          {"x (px),y (px)\n0,0", 0, ">unknown unit of length"});
}

static void our_action_names_count(G_GNUC_UNUSED void **state) {
    CHECK({"x_m,y_m,action\n0,0,down\n0,0,Right\n1,0,stay", 0, "1!12"},
          {"x_m,y_m,action\n0,0,pick\n0,0,down\n0,0,E\n1,0,drop", 0, "11!12"},
          {"x_m,y_m,action\n0,0,\n0,0,down\n1,0,right", 0, "1!12"},
          {"t,x_m,y_m,action\n0,0,0,right\n0.5,0.5,0,right\n1,0.9,0,right\n2,1,0,", 1, "112"},
          {"x_m,y_m,action\n0,0,left\n1,0,stay", 0, ">means something else, rename it"});
}

static void an_action_counts_at_any_rate(G_GNUC_UNUSED void **state) {
    CHECK({"t,x_m,y_m,action\n0,0,0,down\n0.5,0,0,down\n1,0,0,right\n1.5,0,0,right\n2,1,0,stay", 1, "1!12"},
          {"t,x_m,y_m,action\n0,0,0,down\n2,0,0,right\n4,1,0,stay", 1, "1!1!112"});
}

static void a_clock_under_any_heading_is_read_or_refused(G_GNUC_UNUSED void **state) {
    CHECK(
        {"timeMs,x_m,y_m\n0,0,0\n2000,1,0", 1, "112"}, {"simTime,x_m,y_m\n0,0,0\n2,1,0", 1, "112"},
        {"wall_time,x_m,y_m\n0,0,0\n2,1,0", 0, ">1:1: error: this column looks like the time"},
        {"x (m) y (m) when\n0 0 09:30:00\n1 0 09:30:10", 0, ">1:13: error: this column looks like the time"},
        {"date,x_m,y_m\n2024-05-01T09:30:00,0,0\n2024-05-01T09:30:10,1,0", 0, ">looks like the time"},
        {"x_m,y_m,solve_time,distance\n0,0,3,0\n1,0,1,1\n2,0,2,2", 0, "123"},
        {"date,time,x_m,y_m\n2024-01-01,23:59:59,0,0\n2024-01-02,00:00:01,1,0", 1, "112"},
        {"date,time,x_m,y_m\n1/2/24,10:00:00,0,0\n1/2/24,10:00:02,1,0", 1, "112"},
        {"date,time,x_m,y_m\n1/2/24,10:00:00,0,0\n2/2/24,10:00:02,1,0", 1, ">3:1: error: expected a date"});
}

/* Runs may start at x = 0, 1 and 2, which are -1, 0 and 1 in metres. */
static void robots_under_any_heading_are_not_joined(G_GNUC_UNUSED void **state) {
    CHECK(
        {"serialNumber,x_m,y_m\nA,0,0\nA,1,0\nB,1,0", 0, "serialNumber A: 12 / serialNumber B: 2"},
        {"t,kind,x_m,y_m\n0,a,0,0\n0.3,b,4,0\n1,a,1,0\n1.3,b,4,0\n2,a,0,0", 1, ">1:3: error: the rows jump"},
        {"cart_no,x_m,y_m\n1,0,0\n1,1,0\n2,1,0\n2,2,0", 0, ">1:1: error: this column changes only where"},
        {"task_id,x_m,y_m\n1,0,0\n1,1,0\n2,2,0\n2,3,0", 0, "1234"}, {"row_no,x_m,y_m\n1,0,0\n2,1,0", 0, "12"},
        {"t,room,x_m,y_m\n0,a,0,0\n1,b,1,0\n2,a,0,0\n3,b,1,0\n4,a,0,0", 0, "12121"});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_run_is_kept_apart),
        cmocka_unit_test(a_name_or_a_file_of_ours_picks),
        cmocka_unit_test(a_step_takes_the_last_pose_at_or_before_it),
        cmocka_unit_test(times_that_are_no_steps_are_refused),
        cmocka_unit_test(ros_and_tum_logs_are_read),
        cmocka_unit_test(units_count),
        cmocka_unit_test(our_action_names_count),
        cmocka_unit_test(an_action_counts_at_any_rate),
        cmocka_unit_test(a_clock_under_any_heading_is_read_or_refused),
        cmocka_unit_test(robots_under_any_heading_are_not_joined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
