# Crawls each rules file in a folder, once a day:
#
#     make -j4 -f crawl.mk RULES=shops
#
# For shops/NAME.toml, harvest/NAME.db is the history and harvest/NAME.jsonl the catalogue after the latest
# trusted crawl. Run it again after an interruption or a failure: finished shops are left alone, and the
# others go on where they stopped.

RULES ?= .
OUT ?= harvest
# Flags for bee-crawl.
CRAWL_FLAGS ?=
# Another value makes every shop due again.
RUN ?= $(shell date +%F)

MAKEFLAGS += --keep-going --no-builtin-rules
.DELETE_ON_ERROR:

RULES_FILES := $(wildcard $(RULES)/*.toml $(RULES)/*.json)
SHOPS := $(sort $(basename $(notdir $(RULES_FILES))))
STARTED := $(OUT)/.run-$(RUN)

ifeq ($(RULES_FILES),)
$(error there is no rules file in "$(RULES)"; name their folder with RULES=)
endif
ifneq ($(filter-out $(RULES)/%.toml $(RULES)/%.json,$(RULES_FILES)),)
$(error make cannot handle a space in a file's name; rename those in "$(RULES)")
endif

quoted = '$(subst ','\'',$(1))'

define crawl
bee-crawl $(CRAWL_FLAGS) --db $(call quoted,$(@:.jsonl=.db)) -r $(call quoted,$<) > /dev/null
bee-linkdb products $(call quoted,$(@:.jsonl=.db)) > $(call quoted,$@.part)
mv $(call quoted,$@.part) $(call quoted,$@)
endef

.PHONY: crawl
crawl: $(SHOPS:%=$(OUT)/%.jsonl)

$(SHOPS:%=$(OUT)/%.jsonl): $(STARTED)

$(OUT)/%.jsonl: $(RULES)/%.toml
	$(crawl)

$(OUT)/%.jsonl: $(RULES)/%.json
	$(crawl)

$(STARTED):
	@mkdir -p $(call quoted,$(OUT))
	@rm -f $(call quoted,$(OUT))/.run-*
	@touch $(call quoted,$@)
