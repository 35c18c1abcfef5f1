# make plots: the gallery that the README and docs/ show.
# Status 1, a violated formula, is no failure here.
DRAW    = > /dev/null || [ $$? = 1 ]
OPACITY = models/initial-opacity-holds.yaml formulas/initial-opacity.htwtl

.PHONY: plots
plots: $(PROGRAM)
	@mkdir -p plots
	$(PROGRAM) $(OPACITY) --plot plots/initial-opacity.png --plot plots/initial-opacity.gif $(DRAW)
	$(PROGRAM) models/opacity-verification-fails.yaml formulas/opacity-verification.htwtl \
	    --panels map,observer --plot plots/leak.png $(DRAW)
	$(PROGRAM) models/current-opacity-holds.yaml formulas/current-opacity.htwtl \
	    --panels map,timeline,observer --plot plots/panels.png $(DRAW)
	$(PROGRAM) models/robust-start-fails.yaml formulas/robust-start.htwtl \
	    --mono --plot plots/greyscale.png $(DRAW)
	$(PROGRAM) models/timing-side-channel-fails.yaml formulas/timing-side-channel.htwtl \
	    --panels graph --plot plots/graph.png $(DRAW)
