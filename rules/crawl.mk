# Crawls each shop of a folder, once a day:
#
#     make -j4 -f crawl.mk RULES=shops
#
# A shop is a rules file (NAME.toml, NAME.json), a list of shops' addresses (NAME.txt) or a watchlist (NAME.csv,
# NAME.xlsx). harvest/NAME.db is its history, and harvest/NAME.jsonl its catalogue after the latest trusted crawl.
# Run it again after an interruption or a failure: finished shops are left alone, and the others go on.
#
# The target `alert` then tells the news, and `report` writes harvest/report.html. With MINE both are about my
# products, and `report` also writes harvest/prices.xlsx:
#
#     BEE_ALERT_TO=URL make -j4 -f crawl.mk RULES=shops MINE=my-export.csv alert report

RULES ?= .
OUT ?= harvest
# My catalogue.
MINE ?=
# Flags for bee-crawl and for bee-match.
CRAWL_FLAGS ?=
MATCH_FLAGS ?=
# Flags and further databases for bee-alert.
ALERT_FLAGS ?=
# Another value makes every shop due again.
RUN ?= $(shell date +%F)

MAKEFLAGS += --keep-going --no-builtin-rules
.DELETE_ON_ERROR:

KINDS := toml json txt csv xlsx
FOUND := $(wildcard $(KINDS:%=$(RULES)/*.%))
# Neither my catalogue nor the lock of a workbook that is open in Excel is a shop.
FILES := $(foreach file,$(filter-out $(RULES)/~$$%,$(FOUND)),$(if $(filter $(abspath $(MINE)),$(abspath $(file))),,$(file)))
SHOPS := $(sort $(basename $(notdir $(FILES))))
CATALOGUES := $(SHOPS:%=$(OUT)/%.jsonl)
STARTED := $(OUT)/.run-$(RUN)
FAILED := $(OUT)/.run-failed-$(RUN)

ifeq ($(FILES),)
$(error there is no rules file or list in "$(RULES)"; name their folder with RULES=)
endif
ifneq ($(words $(FILES)),$(words $(filter $(RULES)/%,$(filter $(addprefix %.,$(KINDS)),$(FILES)))))
$(error make cannot handle a space in a file's name; rename those in "$(RULES)")
endif

quoted = '$(subst ','\'',$(1))'
in_out = $(call quoted,$(OUT)/$(1))
hush = $(if $(filter -v --verbose --debug,$(1)),,-q)
# Sets "$@" to the shops' databases. A shop that has never started has none.
databases = set --; for db in $(foreach shop,$(SHOPS),$(call in_out,$(shop).db)); do \
	if [ -e "$$db" ]; then set -- "$$@" "$$db"; fi; done

# $(1) is the flag that takes the shop's file. NAME.error keeps why a crawl failed, unless its database knows.
# No recipe is echoed, as flags may hold a password.
define crawl
@error=$(call in_out,$*.error); db=$(call in_out,$*.db); \
bee-crawl $(call hush,$(CRAWL_FLAGS)) $(CRAWL_FLAGS) --db "$$db" $(1) $(call quoted,$<) > /dev/null 2> "$$error"; \
status=$$?; \
while IFS= read -r line; do printf '%s: %s\n' $(call quoted,$*) "$$line" >&2; done < "$$error"; \
case $$status in 0 | 3) : > "$$error" ;; *) [ -s "$$error" ] || echo "exit status $$status" > "$$error" ;; esac; \
[ $$status = 0 ] && bee-linkdb products "$$db" > $(call quoted,$@.part) && \
mv $(call quoted,$@.part) $(call quoted,$@) $(on_failure)
endef

.PHONY: crawl alert report matches start
crawl: $(CATALOGUES)

# A shop that fails is itself news, so make fails only after the telling.
alert report matches: on_failure = || echo $(call quoted,$*) >> $(call quoted,$(FAILED))
end = failed=$$(sort -u $(call quoted,$(FAILED)) 2> /dev/null); \
	if [ -n "$$failed" ]; then echo "the crawl failed for:" $$failed >&2; exit 1; fi

# The answers in the workbook count from the next run on.
match = $(databases); [ $$\# != 0 ] || set -- /dev/null; if [ -e $(call in_out,prices.xlsx) ]; then set -- --pairs $(call in_out,prices.xlsx) $(MATCH_FLAGS) \
	$(call quoted,$(MINE)) "$$@"; else set -- $(MATCH_FLAGS) $(call quoted,$(MINE)) "$$@"; fi; bee-match
mine = $(if $(MINE),--mine $(call in_out,matches/all.jsonl))

matches: $(CATALOGUES)
ifneq ($(MINE),)
	@mkdir -p $(call in_out,matches); error=$(call in_out,matches/comparison.error); \
	$(match) "$$@" > $(call in_out,matches/all.jsonl) 2> $(call in_out,matches/log); \
	if [ $$? -gt 1 ]; then tail -n 1 $(call in_out,matches/log) > "$$error"; echo comparison >> $(call quoted,$(FAILED)); \
	else : > "$$error"; fi; \
	grep -v -e ': columns: ' -e ' of my [0-9]* found' $(call in_out,matches/log) >&2 || :
endif

alert: matches
	@$(databases); for error in $(foreach shop,$(SHOPS),$(call in_out,$(shop).error)) \
		$(if $(MINE),$(call in_out,matches/comparison.error)); do \
		if [ -e "$$error" ]; then set -- "--failed=$$error" "$$@"; fi; done; \
	bee-alert --state $(call in_out,told) $(mine) $(ALERT_FLAGS) "$$@" && { $(end); }

report: matches
	@$(databases); bee-linkdb report $(mine) "$$@" > $(call in_out,report.part) && \
	mv $(call in_out,report.part) $(call in_out,report.html)
ifneq ($(MINE),)
	@$(match) -q --xlsx $(call in_out,prices.xlsx) "$$@"
endif
	@$(end)

$(CATALOGUES): $(STARTED) | start

# Of two files with one name, the first kind counts.
$(OUT)/%.jsonl: $(RULES)/%.toml
	$(call crawl,-r)

$(OUT)/%.jsonl: $(RULES)/%.json
	$(call crawl,-r)

$(OUT)/%.jsonl: $(RULES)/%.txt
	$(call crawl,--from)

$(OUT)/%.jsonl: $(RULES)/%.csv
	$(call crawl,--only)

$(OUT)/%.jsonl: $(RULES)/%.xlsx
	$(call crawl,--only)

start:
	@rm -f $(call quoted,$(FAILED))

$(STARTED):
	@mkdir -p $(call quoted,$(OUT))
	@rm -f $(call quoted,$(OUT))/.run-*
	@touch $(call quoted,$@)
