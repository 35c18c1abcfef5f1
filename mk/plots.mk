# make plots: the gallery that the README and docs/ show. Each command must give its verdict.
HOLDS    = > /dev/null
VIOLATED = > /dev/null; [ $$? = 1 ]

.PHONY: plots
plots: $(PROGRAM)
	@mkdir -p plots
	$(PROGRAM) synth models/initial-opacity-holds.yaml formulas/initial-opacity.htwtl \
	    --plot plots/initial-opacity.png --plot plots/initial-opacity.gif $(HOLDS)
	$(PROGRAM) verify models/opacity-verification-fails.yaml formulas/opacity-verification.htwtl \
	    --panels map,observer --plot plots/leak.png $(VIOLATED)
	$(PROGRAM) synth models/single-decoy-holds.yaml formulas/single-decoy.htwtl \
	    --panels map,timeline,observer --plot plots/panels.png $(HOLDS)
	$(PROGRAM) synth models/strong-opacity-holds.yaml formulas/strong-opacity.htwtl \
	    --panels snapshots,belief --plot plots/belief.png $(HOLDS)
	$(PROGRAM) synth models/strong-opacity-holds.yaml formulas/strong-opacity.htwtl --plot plots/belief.gif $(HOLDS)
	$(PROGRAM) verify models/current-opacity-fails.yaml formulas/site-opacity.htwtl \
	    --plot plots/belief-leak.png $(VIOLATED)
	$(PROGRAM) synth models/robust-start-fails.yaml formulas/robust-start.htwtl \
	    --mono --plot plots/greyscale.png $(VIOLATED)
	$(PROGRAM) verify models/timing-side-channel-fails.yaml formulas/timing-side-channel.htwtl \
	    --panels graph --plot plots/graph.png $(VIOLATED)
	$(PROGRAM) synth models/team-warehouse.yaml formulas/team-warehouse.htwtl \
	    --panels map,snapshots --plot plots/team.png $(HOLDS)
	$(PROGRAM) synth models/recharging-patrol-holds.yaml formulas/recharging-patrol.htwtl --plot plots/recharging.png $(HOLDS)
	$(PROGRAM) synth models/key-and-door-holds.yaml formulas/key-and-door.htwtl --plot plots/key-and-door.png $(HOLDS)
	$(PROGRAM) synth models/turning-robot-holds.yaml formulas/turning-robot.htwtl --plot plots/turning.png $(HOLDS)
	$(PROGRAM) synth models/price-of-opacity-holds.yaml formulas/price-of-opacity.htwtl \
	    --panels map,timeline --plot plots/price-of-opacity.png $(HOLDS)
