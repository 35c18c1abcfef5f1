# make install, uninstall, dist and deb.
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
SHARE  := $(PREFIX)/share
SONAME := libhypertwtl.so.1
SHARED := $(BUILD)/$(SONAME)
DIST   := hypertwtl-$(VERSION)

# MODE:SOURCE:TARGET for each file that is installed.
INSTALLED = 755:$(PROGRAM):$(PREFIX)/bin/hypertwtl \
            644:$(SHARED):$(LIBDIR)/$(SONAME) \
            644:include/hypertwtl.h:$(PREFIX)/include/hypertwtl.h \
            644:$(BUILD)/hypertwtl.pc:$(LIBDIR)/pkgconfig/hypertwtl.pc \
            644:$(BUILD)/hypertwtl.1:$(SHARE)/man/man1/hypertwtl.1 \
            644:packaging/completion.bash:$(SHARE)/bash-completion/completions/hypertwtl \
            $(foreach file,$(wildcard schema/*.json),644:$(file):$(SHARE)/hypertwtl/$(file)) \
            $(foreach file,README.md CHANGELOG.md LICENSE $(wildcard docs/*.* plots/*.png),644:$(file):$(SHARE)/doc/hypertwtl/$(file))
field = $(word $1,$(subst :, ,$2))

.PHONY: install uninstall dist deb $(BUILD)/hypertwtl.pc
install: $(PROGRAM) $(SHARED) $(BUILD)/hypertwtl.pc $(BUILD)/hypertwtl.1
	@$(foreach row,$(INSTALLED),install -D -m $(call field,1,$(row)) $(call field,2,$(row)) "$(DESTDIR)$(call field,3,$(row))" &&) true
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libhypertwtl.so"
	@if [ -z "$(DESTDIR)" ] && [ "$$(id -u)" = 0 ]; then ldconfig; fi

uninstall:
	@rm -f $(foreach row,$(INSTALLED),"$(DESTDIR)$(call field,3,$(row))") "$(DESTDIR)$(LIBDIR)/libhypertwtl.so"
	@find "$(DESTDIR)$(SHARE)/hypertwtl" "$(DESTDIR)$(SHARE)/doc/hypertwtl" -type d -empty -delete 2>/dev/null || true

$(SHARED): $(LIBRARY_OBJECTS)
	@$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME) $^ $(LIBRARIES) -o $@

$(BUILD)/hypertwtl.pc: packaging/hypertwtl.pc.in
	@mkdir -p $(@D)
	@sed 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@VERSION@|$(VERSION)|' $< >$@

$(BUILD)/hypertwtl.1: packaging/hypertwtl.1.in packaging/man-page.awk $(PROGRAM)
	@$(PROGRAM) --help | awk -v version=$(VERSION) -v share=$(SHARE) -f packaging/man-page.awk - $< >$@

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/$(DIST).tar.gz --sort=name --owner=0 --group=0 --exclude=__pycache__ --transform 's,^,$(DIST)/,' \
	    Makefile *.md LICENSE .ci .clang-format .clang-tidy bench docs formulas fuzz include mk models packaging plots schema src tests

deb: packages
	@mk/install-packages dpkg-dev
	rm -rf $(BUILD)/deb
	@$(MAKE) $(JOBS) install PREFIX=/usr DESTDIR=$(BUILD)/deb/root
	packaging/build-deb $(BUILD)/deb $(VERSION) $(BUILD)
